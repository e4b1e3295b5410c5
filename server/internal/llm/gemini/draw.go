package gemini

import (
	"context"
	"slices"

	"google.golang.org/genai"

	"headrace/server/internal/llm"
)

// Draw asks an image model for a picture. It returns none if the model answered in words alone.
func Draw(ctx context.Context, e llm.Endpoint, message llm.Message) ([]byte, error) {
	client, err := newClient(ctx, e, e.Do)
	if err != nil {
		return nil, err
	}
	parts := []*genai.Part{genai.NewPartFromText(message.Text)}
	for _, file := range slices.Concat(message.Documents, message.Images) {
		parts = append(parts, genai.NewPartFromBytes(file.Data, file.MediaType))
	}
	config := &genai.GenerateContentConfig{ResponseModalities: []string{"TEXT", "IMAGE"}}
	var picture []byte
	for chunk, err := range client.Models.GenerateContentStream(ctx, e.Model, []*genai.Content{genai.NewContentFromParts(parts, genai.RoleUser)}, config) {
		if err != nil {
			return nil, err
		}
		if len(chunk.Candidates) == 0 || chunk.Candidates[0] == nil || chunk.Candidates[0].Content == nil {
			continue
		}
		for _, part := range chunk.Candidates[0].Content.Parts {
			if part != nil && part.InlineData != nil && !part.Thought {
				picture = part.InlineData.Data
			}
		}
	}
	return picture, nil
}
