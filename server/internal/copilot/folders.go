package copilot

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"headrace/plugins/sdk"
	"headrace/server/internal/agent"
	"headrace/server/internal/pluginhost"
	"headrace/server/internal/store"
	"headrace/server/internal/workspace"
)

// ChatFolder is a folder of text files that stays attached for the whole chat.
type ChatFolder struct {
	Name  string         `json:"name"`
	Bytes int            `json:"bytes"`
	Files []sdk.Attached `json:"files" doc:"Each by its path in the folder."`
}

// FolderUpload is what a folder holds.
type FolderUpload struct {
	Files []TextFile `json:"files" minItems:"1" maxItems:"2000" doc:"Each is named by its path in the folder, with forward slashes. They may have 20 MB in all."`
}

const (
	maxFolders     = 8
	maxFolderBytes = 20 << 20
	// listedFiles is how many names a model gets at a time.
	listedFiles = 200
)

var (
	chatFolders = store.Bucket[ChatFolder]("chat_folders")  // by chat and name
	folderTexts = store.Bucket[string]("chat_folder_texts") // by chat, folder and path
)

// Folders lists those of a chat, in order of name.
func (s *Service) Folders(caller workspace.Caller, chat string) ([]ChatFolder, error) {
	if _, err := s.subject(caller, chat); err != nil {
		return nil, err
	}
	return fetchAll(s.config.Store, chatFolders, chatKey(caller, chat))
}

// PutFolder attaches a folder to a chat, in place of any of that name.
func (s *Service) PutFolder(caller workspace.Caller, chat, name string, upload FolderUpload) (folder ChatFolder, err error) {
	if _, err := s.subjectToChange(caller, chat); err != nil {
		return folder, err
	}
	if folder, err = describeFolder(name, upload.Files); err != nil {
		return folder, err
	}
	key := chatKey(caller, chat, name)
	return folder, s.config.Store.Update(func(tx *store.Tx) error {
		if others := chatFolders.Keys(tx, chatKey(caller, chat)); len(others) >= maxFolders && !slices.Contains(others, key) {
			return workspace.Refuse(workspace.TooMany, "%s cannot be attached: a chat takes %d folders.", name, maxFolders)
		}
		err := folderTexts.DeleteAll(tx, key)
		for _, file := range upload.Files {
			err = errors.Join(err, folderTexts.Put(tx, textKey(key, file.Name), string(file.Data)))
		}
		s.announceList(tx, caller, chat, "folders")
		return cmp.Or(err, chatFolders.Put(tx, key, folder))
	})
}

func describeFolder(name string, files []TextFile) (folder ChatFolder, err error) {
	if !isFileName(name) || strings.Contains(name, "/") {
		return folder, workspace.Refuse(workspace.Invalid, "%q cannot be the name of a folder.", name)
	}
	folder.Name = name
	folder.Files, err = describeFiles(files)
	for _, file := range folder.Files {
		if folder.Bytes += file.Bytes; !fs.ValidPath(file.Name) {
			return folder, workspace.Refuse(workspace.Invalid, "%q is not a path inside %s.", file.Name, name)
		}
	}
	if folder.Bytes > maxFolderBytes {
		return folder, workspace.Refuse(workspace.TooLarge, "%s is larger than %d MB.", name, maxFolderBytes>>20)
	}
	return folder, err
}

// RemoveFolder takes a folder from a chat.
func (s *Service) RemoveFolder(caller workspace.Caller, chat, name string) error {
	key := chatKey(caller, chat, name)
	return s.config.Store.Update(func(tx *store.Tx) error {
		if _, found, err := chatFolders.Get(tx, key); !found {
			return cmp.Or[error](err, workspace.Refuse(workspace.NotFound, "This chat has no folder %q.", name))
		}
		s.announceList(tx, caller, chat, "folders")
		return errors.Join(chatFolders.Delete(tx, key), folderTexts.DeleteAll(tx, key))
	})
}

// addFolders lets the file tools read the chat's folders, each file as folder/path.
func (b *Toolbox) addFolders() error {
	folders, err := fetchAll(b.config.Store, chatFolders, b.chat)
	for _, folder := range folders {
		b.announced = append(b.announced, agent.Attachment{Name: folder.Name + "/", Bytes: folder.Bytes, Files: len(folder.Files)})
		for _, file := range folder.Files {
			named := sdk.Attached{Name: folder.Name + "/" + file.Name, Bytes: file.Bytes}
			b.attachments = append(b.attachments, pluginhost.Attachment{Attached: named, Read: func() (string, error) {
				text, _, err := fetch(b.config.Store, folderTexts, textKey(textKey(b.chat, folder.Name), file.Name))
				return text, err
			}})
		}
	}
	return err
}

type listFilesArguments struct {
	Containing string `json:"containing,omitempty" jsonschema:"A part of the path"`
}

func (b *Toolbox) listFilesTool() agent.Findable {
	tool := lookup(b, "list_files", "Lists the attached files and those in attached folders.", func(_ context.Context, in listFilesArguments, call *ToolCall) (string, error) {
		call.Title = "List the attached files"
		var lines []string
		for _, file := range b.attachments {
			if strings.Contains(strings.ToLower(file.Name), strings.ToLower(in.Containing)) {
				lines = append(lines, fmt.Sprintf("%s, %d bytes", file.Name, file.Bytes))
			}
		}
		if more := len(lines) - listedFiles; more > 0 {
			lines = append(lines[:listedFiles], fmt.Sprintf("and %d more", more))
		}
		return cmp.Or(strings.Join(lines, "\n"), "No path has that in it."), nil
	})
	tool.Named, tool.Loaded = false, true
	return tool
}
