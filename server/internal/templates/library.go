package templates

import (
	"cmp"
	"embed"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"headrace/server/internal/workspace"
	"headrace/shared/change"
)

// library has a folder for each template, with template.yaml, data/FILE and items/KIND/NAME/FILE.
//
//go:embed library
var library embed.FS

// kit is a template's folder, read for one copy of it.
type kit struct {
	Template `yaml:",inline"`
	Order    int
	// Deploy lists the items, as KIND/NAME, that the others can call only once they are deployed.
	Deploy []string
	// Writes lists the data files that its runs make.
	Writes []string
	Steps  []struct{ Text, Command, Item, Page string }

	items []workspace.NewItem
	data  map[string]string
}

func manifestOf(id string) string { return "library/" + id + "/template.yaml" }

func labelOf(item workspace.Summary) string { return string(item.Kind) + "/" + path.Base(item.Path) }

func readKits() ([]kit, error) {
	folders, err := library.ReadDir("library")
	kits := make([]kit, len(folders))
	for i := 0; i < len(folders) && err == nil; i++ {
		kits[i], err = readKit(folders[i].Name(), folders[i].Name())
	}
	slices.SortFunc(kits, func(a, b kit) int { return cmp.Compare(a.Order, b.Order) })
	return kits, err
}

// readKit puts name wherever the id stands: in the items' folder and text, and in the data files' names.
func readKit(id, name string) (kit, error) {
	k := kit{Template: Template{ID: id}, data: map[string]string{}}
	rename := strings.NewReplacer(id, name).Replace
	root := path.Dir(manifestOf(id))
	err := fs.WalkDir(library, root, func(file string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := library.ReadFile(file)
		if err != nil {
			return err
		}
		switch parts := strings.SplitN(strings.TrimPrefix(file, root+"/"), "/", 4); {
		case file == manifestOf(id):
			return yaml.Unmarshal([]byte(rename(string(content))), &k)
		case parts[0] == "data" && len(parts) == 2:
			k.data[rename(parts[1])] = string(content)
		case parts[0] == "items" && len(parts) == 4:
			k.filesOf(workspace.Kind(parts[1]), path.Join("f", name, parts[2]))[parts[3]] = rename(string(content))
		default:
			return fmt.Errorf("%s has no place in a template", file)
		}
		return nil
	})
	return k, err
}

// filesOf returns the files of an item, which it adds if it is new.
func (k *kit) filesOf(kind workspace.Kind, itemPath string) change.Files {
	for _, item := range k.items {
		if item.Kind == kind && item.Path == itemPath {
			return item.Files
		}
	}
	item := workspace.NewItem{Kind: kind, Path: itemPath, Files: change.Files{}}
	k.items = append(k.items, item)
	return item.Files
}
