package copilot

import (
	"errors"
	"slices"
	"strings"
	"unicode"

	"headrace/plugins/sdk"
	"headrace/server/internal/pluginhost"
	"headrace/server/internal/store"
	"headrace/server/internal/workspace"
)

// TextFile is a file that the user attached. The model is told its name and size, and reads it through tools.
type TextFile struct {
	Name string `json:"name" minLength:"1" maxLength:"200" doc:"It replaces an earlier file of that name in the chat."`
	Data []byte `json:"data" doc:"Text in UTF-8, of up to 1 MB."`
}

// maxChatFiles is how many a chat keeps. The oldest go first.
const maxChatFiles = 32

var (
	chatFiles = store.Bucket[[]sdk.Attached]("chat_files") // by chat, and then one fixed part
	fileTexts = store.Bucket[string]("chat_file_texts")    // by chat and name
)

func filesKey(chat store.Key) store.Key             { return store.KeyOf(string(chat), "files") }
func textKey(chat store.Key, name string) store.Key { return store.KeyOf(string(chat), name) }

// describeFiles checks the files of one message.
func describeFiles(attached []TextFile) (files []sdk.Attached, err error) {
	taken := map[string]bool{}
	for _, file := range attached {
		if !isFileName(file.Name) {
			return nil, workspace.Refuse(workspace.Invalid, "%q cannot be the name of a file.", file.Name)
		}
		if taken[file.Name] {
			return nil, workspace.Refuse(workspace.Invalid, "Two attachments are named %s.", file.Name)
		}
		if err := pluginhost.CheckAttachment(file.Name, file.Data); err != nil {
			return nil, invalid(err)
		}
		files, taken[file.Name] = append(files, sdk.Attached{Name: file.Name, Bytes: len(file.Data)}), true
	}
	return files, nil
}

func isFileName(name string) bool {
	return name != "" && !strings.ContainsFunc(name, unicode.IsControl)
}

// filesWith returns the files that a chat has once some are added, and those that they push out.
func filesWith(tx *store.Tx, chat store.Key, added []TextFile) (kept, dropped []sdk.Attached, err error) {
	files, _, err := chatFiles.Get(tx, filesKey(chat))
	for _, file := range added {
		files = slices.DeleteFunc(files, func(old sdk.Attached) bool { return old.Name == file.Name })
		files = append(files, sdk.Attached{Name: file.Name, Bytes: len(file.Data)})
	}
	over := max(len(files)-maxChatFiles, 0)
	return files[over:], files[:over], err
}

func keepFiles(tx *store.Tx, chat store.Key, added []TextFile) error {
	if len(added) == 0 {
		return nil
	}
	kept, dropped, err := filesWith(tx, chat, added)
	for _, file := range added {
		err = errors.Join(err, fileTexts.Put(tx, textKey(chat, file.Name), string(file.Data)))
	}
	for _, file := range dropped {
		err = errors.Join(err, fileTexts.Delete(tx, textKey(chat, file.Name)))
	}
	return errors.Join(err, chatFiles.Put(tx, filesKey(chat), kept))
}

// attachments returns what a turn's tools can read, once keepFiles has saved the added files.
func (s *Service) attachments(chat store.Key, added []TextFile) (attachments []pluginhost.Attachment, err error) {
	var files []sdk.Attached
	err = s.config.Store.View(func(tx *store.Tx) error {
		files, _, err = filesWith(tx, chat, added)
		return err
	})
	for _, file := range files {
		attachments = append(attachments, pluginhost.Attachment{Attached: file, Read: func() (string, error) {
			text, _, err := fetch(s.config.Store, fileTexts, textKey(chat, file.Name))
			return text, err
		}})
	}
	return attachments, err
}
