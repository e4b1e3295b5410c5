// Command starter is a Headrace plugin.
package main

import (
	"errors"
	"log"
	"strings"

	"headrace/plugins/sdk"
)

// Greeting is the input of greet. Its JSON Schema is derived from these fields.
type Greeting struct {
	Name string `json:"name" doc:"Whom to greet."`
}

func greet(in Greeting) (string, error) {
	if strings.TrimSpace(in.Name) == "" {
		return "", errors.New("the name is empty")
	}
	log.Println("greeting", in.Name) // the log is for you, and no model sees it
	return "Hello, " + in.Name + "!", nil
}

func plugin() sdk.Plugin {
	return sdk.Plugin{
		Name: "starter", Version: "0.1.0", Description: "Greets people.",
		Tools: []sdk.Tool{
			// To use a service of sdk/services.go, ask for it here, as in Grants: sdk.Grants{Hosts: []string{"api.example.com"}}.
			sdk.NewTool(sdk.ToolSpec{Name: "greet", Description: "Greets someone by name."}, greet),
		},
	}
}

func main() { plugin().Main() }
