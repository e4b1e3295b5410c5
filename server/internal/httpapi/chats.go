package httpapi

import (
	"context"
	"net/http"

	"headrace/server/internal/artifacts"
	"headrace/server/internal/copilot"
	"headrace/server/internal/workspace"
)

type (
	chatTitle struct {
		Title string `json:"title,omitempty" maxLength:"200"`
	}
	editList struct {
		Edits []copilot.ChatEdit `json:"edits"`
	}
	chatJobList struct {
		Jobs []copilot.ChatJob `json:"jobs"`
	}
	chatJobRef struct {
		ChatRef
		Job string `path:"job"`
	}
	artifactList struct {
		Artifacts []artifacts.ArtifactVersion `json:"artifacts"`
	}
	// ArtifactRef names a chat's document. It is exported so that requests can embed it.
	ArtifactRef struct {
		ChatRef
		Artifact string `path:"artifact"`
	}
	artifactRequest struct {
		ArtifactRef
		Version int64 `query:"version" minimum:"0" doc:"By default the latest."`
	}
	artifactRevision struct {
		ArtifactRef
		Body artifacts.Revision
	}
	chatFolderList struct {
		Folders []copilot.ChatFolder `json:"folders"`
	}
	// ChatFolderRef names an attached folder. It is exported so that requests can embed it.
	ChatFolderRef struct {
		ChatRef
		Folder string `path:"folder" maxLength:"200" doc:"Its name."`
	}
	folderUpload struct {
		ChatFolderRef
		Body copilot.FolderUpload
	}
)

func (s *server) workspaceChatRoutes() {
	route(s, operation("listChats", http.MethodGet, "/api/chats", "List the caller's chats in the workspace and its forks, the latest used first", mayView, hidden),
		func(_ context.Context, caller workspace.Caller, in *copilot.ChatQuery) (copilot.ChatList, error) {
			return s.Copilot.Chats(caller, *in)
		})
	route(s, operation("createChat", http.MethodPost, "/api/chats", "Start a chat in the caller's workspace or fork", mayRun, hidden),
		func(_ context.Context, caller workspace.Caller, in *body[chatTitle]) (copilot.WorkspaceChat, error) {
			return s.Copilot.CreateChat(caller, in.Body.Title)
		})
	route(s, anyChat.operation("getChat", http.MethodGet, "", "Get a workspace chat", mayView),
		func(_ context.Context, caller workspace.Caller, in *ChatRef) (copilot.WorkspaceChat, error) {
			return s.Copilot.Chat(caller, in.Chat)
		})
	route(s, anyChat.operation("renameChat", http.MethodPatch, "", "Rename a workspace chat", mayRun),
		func(_ context.Context, caller workspace.Caller, in *chatRequest[chatTitle]) (copilot.WorkspaceChat, error) {
			return s.Copilot.RenameChat(caller, in.Chat, in.Body.Title)
		})
	action(s, anyChat.operation("deleteChat", http.MethodDelete, "", "Delete a workspace chat for good; its drafts stay", mayRun),
		func(_ context.Context, caller workspace.Caller, in *ChatRef) error {
			return s.Copilot.DeleteChat(caller, in.Chat)
		})
	route(s, anyChat.operation("listChatEdits", http.MethodGet, "/edits", "List the items that a chat has written or deleted", mayView),
		func(_ context.Context, caller workspace.Caller, in *ChatRef) (editList, error) {
			edits, err := s.Copilot.Edits(caller, in.Chat)
			return editList{edits}, err
		})
	route(s, anyChat.operation("listChatJobs", http.MethodGet, "/jobs", "List a chat's background jobs", mayView),
		func(_ context.Context, caller workspace.Caller, in *ChatRef) (chatJobList, error) {
			jobs, err := s.Copilot.Jobs(caller, in.Chat)
			return chatJobList{jobs}, err
		})
	route(s, anyChat.operation("cancelChatJob", http.MethodPost, "/jobs/{job}/cancel", "Stop a background job", mayRun),
		func(ctx context.Context, caller workspace.Caller, in *chatJobRef) (copilot.ChatJob, error) {
			return s.Copilot.CancelJob(ctx, caller, in.Chat, in.Job)
		})
	s.artifactRoutes()
	s.chatFolderRoutes()
}

func (s *server) artifactRoutes() {
	const artifact = "/artifacts/{artifact}"
	route(s, anyChat.operation("listArtifacts", http.MethodGet, "/artifacts", "List a chat's documents", mayView),
		func(_ context.Context, caller workspace.Caller, in *ChatRef) (artifactList, error) {
			list, err := s.Copilot.Artifacts(caller, in.Chat)
			return artifactList{list}, err
		})
	route(s, anyChat.operation("getArtifact", http.MethodGet, artifact, "Get a version of a chat's document", mayView),
		func(_ context.Context, caller workspace.Caller, in *artifactRequest) (artifacts.Artifact, error) {
			return s.Copilot.Artifact(caller, in.Chat, in.Artifact, in.Version)
		})
	route(s, anyChat.operation("reviseArtifact", http.MethodPut, artifact, "Save a new version of a chat's document", mayRun),
		func(_ context.Context, caller workspace.Caller, in *artifactRevision) (artifacts.Artifact, error) {
			return s.Copilot.ReviseArtifact(caller, in.Chat, in.Artifact, in.Body)
		})
	action(s, anyChat.operation("deleteArtifact", http.MethodDelete, artifact, "Delete a chat's document with its versions", mayRun),
		func(_ context.Context, caller workspace.Caller, in *ArtifactRef) error {
			return s.Copilot.DeleteArtifact(caller, in.Chat, in.Artifact)
		})
}

func (s *server) chatFolderRoutes() {
	const folder = "/folders/{folder}"
	route(s, anyChat.operation("listChatFolders", http.MethodGet, "/folders", "List the folders that are attached to a chat", mayView),
		func(_ context.Context, caller workspace.Caller, in *ChatRef) (chatFolderList, error) {
			folders, err := s.Copilot.Folders(caller, in.Chat)
			return chatFolderList{folders}, err
		})
	route(s, anyChat.operation("putChatFolder", http.MethodPut, folder, "Attach a folder of text files for the whole chat", mayRun),
		func(_ context.Context, caller workspace.Caller, in *folderUpload) (copilot.ChatFolder, error) {
			return s.Copilot.PutFolder(caller, in.Chat, in.Folder, in.Body)
		})
	action(s, anyChat.operation("removeChatFolder", http.MethodDelete, folder, "Take a folder from a chat", mayRun),
		func(_ context.Context, caller workspace.Caller, in *ChatFolderRef) error {
			return s.Copilot.RemoveFolder(caller, in.Chat, in.Folder)
		})
}
