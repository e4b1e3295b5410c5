package gemini

import (
	"encoding/json"
	"math"
	"slices"
	"strings"

	"google.golang.org/genai"

	"headrace/server/internal/llm"
)

func request(a *llm.Attempt) ([]*genai.Content, *genai.GenerateContentConfig, error) {
	instructions, conversation := a.Request.Instructions()
	config := &genai.GenerateContentConfig{ThinkingConfig: thinking(a)}
	if instructions != "" {
		config.SystemInstruction = genai.NewContentFromText(instructions, genai.RoleUser)
	}
	if temperature, set := a.Temperature(); set {
		config.Temperature = new(float32(temperature))
	}
	if a.Request.MaxTokens > 0 && a.Use(llm.OptLimit) {
		config.MaxOutputTokens = int32(min(a.Request.MaxTokens, math.MaxInt32))
	}
	var functions []*genai.FunctionDeclaration
	for _, tool := range a.Request.Tools {
		functions = append(functions, &genai.FunctionDeclaration{Name: tool.Name, Description: tool.Description, ParametersJsonSchema: tool.Parameters()})
	}
	if len(functions) > 0 {
		config.Tools = []*genai.Tool{{FunctionDeclarations: functions}}
	}

	var contents []*genai.Content
	given := map[string]bool{} // the IDs that Gemini gave its calls; older models give none
	for _, message := range conversation {
		if message.Role != llm.Assistant {
			contents = append(contents, userContents(a, message, given)...)
			continue
		}
		parts, err := modelParts(a, message)
		if err != nil {
			return nil, nil, err
		}
		for _, part := range parts {
			if part.FunctionCall != nil {
				given[part.FunctionCall.ID] = true
			}
		}
		contents = append(contents, genai.NewContentFromParts(parts, genai.RoleModel))
	}
	return contents, config, nil
}

func thinking(a *llm.Attempt) *genai.ThinkingConfig {
	if len(a.Traits.Efforts) == 0 || !a.Use(llm.OptReasoning) {
		return nil
	}
	config := &genai.ThinkingConfig{IncludeThoughts: a.Use(llm.OptSummary)}
	switch {
	case a.Effort == "" || !a.Use(llm.OptEffort):
	case a.Traits.Budgeted:
		config.ThinkingBudget = new(int32(llm.ThinkingBudget(a.Effort)))
	default:
		config.ThinkingLevel = genai.ThinkingLevel(strings.ToUpper(a.Effort))
	}
	return config
}

// userContents gives all results one turn, which may hold nothing else.
func userContents(a *llm.Attempt, message llm.Message, given map[string]bool) []*genai.Content {
	var results, said []*genai.Part
	for _, result := range message.Results {
		field := "output"
		if result.Failed {
			field = "error"
		}
		part := genai.NewPartFromFunctionResponse(result.Name, map[string]any{field: result.Text})
		if given[result.CallID] {
			part.FunctionResponse.ID = result.CallID
		}
		results = append(results, part)
	}
	for _, image := range slices.Concat(message.Documents, a.Pictures(message)) {
		said = append(said, genai.NewPartFromBytes(image.Data, image.MediaType))
	}
	if message.Text != "" {
		said = append(said, genai.NewPartFromText(message.Text))
	}
	var contents []*genai.Content
	for _, parts := range [][]*genai.Part{results, said} {
		if len(parts) > 0 {
			contents = append(contents, genai.NewContentFromParts(parts, genai.RoleUser))
		}
	}
	return contents
}

func modelParts(a *llm.Attempt, message llm.Message) ([]*genai.Part, error) {
	var native, parts []*genai.Part
	if a.Recall(message, &native) && len(native) > 0 {
		return native, nil
	}
	if message.Text != "" {
		parts = append(parts, genai.NewPartFromText(message.Text))
	}
	for _, call := range message.Calls {
		part := genai.NewPartFromFunctionCall(call.Name, nil)
		if err := json.Unmarshal(call.Object(), &part.FunctionCall.Args); err != nil {
			return nil, err
		}
		parts = append(parts, part)
	}
	return parts, nil
}
