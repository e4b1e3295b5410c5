package workspace

import (
	"embed"
	"errors"
	"io/fs"
	"path"

	"headrace/server/internal/store"
	"headrace/shared/change"
	"headrace/shared/check"
	"headrace/shared/graph"
)

const samplePath = "Sample: bike trips by district"

var (
	//go:embed sample/pipeline.py
	sampleCode string
	//go:embed sample/*.csv
	sampleData embed.FS
)

// workspaces records which have been set up, so that a deleted sample does not come back.
var workspaces = store.Bucket[workspace]("workspaces")

type workspace struct {
	Name string `json:"name"`
}

// sampleFiles come with their steps placed, which spares the first page the layout library.
func sampleFiles() change.Files {
	places := []graph.Position{{}, {X: 256, Y: 120}, {Y: 120}, {X: 128, Y: 240}, {X: 128, Y: 360}, {X: 128, Y: 480}}
	pipeline := change.Open(change.Files{change.CodeFile: sampleCode}, check.Options{})
	positions := map[string]graph.Position{}
	for i, node := range pipeline.Graph.Nodes {
		positions[node.ID] = places[i]
	}
	return pipeline.Move(positions)
}

func (s *Service) addSample(caller Caller) error {
	return s.db.Update(func(tx *store.Tx) error {
		if _, found, err := workspaces.Get(tx, caller.Key()); found || err != nil {
			return err
		}
		names, err := fs.Glob(sampleData, "sample/*")
		if err != nil {
			return err
		}
		for _, name := range names {
			file, err := sampleData.Open(name)
			if err != nil {
				return err
			}
			err = s.Folder(caller).Save(path.Base(name), file, true)
			if err := errors.Join(err, file.Close()); err != nil {
				return err
			}
		}
		_, err = s.create(tx, caller, PipelineKind, samplePath, sampleFiles())
		return errors.Join(err, workspaces.Put(tx, caller.Key(), workspace{Name: caller.Workspace}))
	})
}
