package cli

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"headrace/server/internal/apps"
	"headrace/server/internal/connect"
	"headrace/server/internal/resources"
	"headrace/server/internal/runner"
)

// mostRead is past the longest program that the checker takes, so it is the checker that refuses.
const mostRead = 2 << 20

func inputFlag(command *cobra.Command, inputs *string) {
	command.Flags().StringVar(inputs, "input", "", "values for ff.param, main or flow_input, as a `JSON` object such as '{\"limit\": 10}'")
}

func (a *app) engineFlag(command *cobra.Command) {
	command.Flags().StringVar(&a.engine, "engine", "",
		"where a pipeline runs: local, a Spark cluster's `address` such as sc://HOST:PORT, or its resource; else as its text says, or HEADRACE_ENGINE")
}

// readRequest loads a pipeline that its own author runs: its paths start at the working folder and may lead anywhere.
func (a *app) readRequest(path, inputs string) (runner.Request, error) {
	request := runner.Request{Folder: &connect.Folder{Dir: ".", Unconfined: a.mcp == nil}, Resources: resources.InFolder(filepath.Dir(path)), RunCode: true}
	if a.mcp == nil {
		request.Engine, request.DefaultEngine = a.engine, os.Getenv("HEADRACE_ENGINE")
	}
	if inputs != "" {
		decoder := json.NewDecoder(strings.NewReader(inputs))
		decoder.UseNumber()
		if !json.Valid([]byte(inputs)) || decoder.Decode(&request.Inputs) != nil {
			return request, usagef(`--input must be a JSON object, such as '{"limit": 10}'`)
		}
	}
	if a.mcp != nil && path == "-" {
		request.Text, request.RunCode = a.mcp.code, false // nobody has approved it
		return request, nil
	}
	err := refuseApp(path)
	if err == nil {
		request.Text, err = readProgram(path)
	}
	return request, err
}

// refuseApp says why an app, a file of one or any other folder is not read as a program.
func refuseApp(path string) error {
	switch info, err := os.Stat(path); {
	case apps.IsFolder(path):
		return fmt.Errorf("%s is an app, which only a server runs; deploy it with headrace push", path)
	case err == nil && info.IsDir():
		return fmt.Errorf("%s is a folder, and has no App.tsx; name a file in it", path)
	case filepath.Ext(path) == ".tsx":
		return fmt.Errorf("%s is a part of an app; check the app's whole folder", path)
	}
	return nil
}

// readProgram reads a file, or standard input for "-".
func readProgram(path string) (string, error) {
	text, err := readStart(path, mostRead)
	return string(text), err
}

func readStart(path string, limit int64) ([]byte, error) {
	file := os.Stdin
	if path != "-" {
		var err error
		if file, err = os.Open(path); err != nil {
			return nil, cannotRead(path, err)
		}
		defer file.Close()
	}
	text, err := io.ReadAll(io.LimitReader(file, limit))
	if err != nil {
		return nil, cannotRead(path, err)
	}
	return text, nil
}

func cannotRead(path string, err error) error {
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		err = cause.Err
	}
	return fmt.Errorf("cannot read %s: %w", path, err)
}
