package httpapi

import (
	"net/http"
	"strconv"
	"sync/atomic"
	"testing"

	"headrace/server/internal/copilot"
	"headrace/server/internal/llm/local/localtest"
)

func init() { localtest.ServeIfNamed() }

func TestOnDeviceAIOverTheAPI(t *testing.T) {
	t.Setenv("PATH", "")
	var requests atomic.Int32
	offered := localtest.Config(t)
	offered.Release = localtest.Release(t)
	offered.Models[0].Download = localtest.Publish(t, "tiny.gguf", []byte(localtest.Answers), func(w http.ResponseWriter, r *http.Request) bool {
		switch requests.Add(1) {
		case 1:
			w.WriteHeader(http.StatusForbidden)
		case 2:
			w.Header().Set("Content-Length", strconv.Itoa(len(localtest.Answers)))
			w.(http.Flusher).Flush()
			<-r.Context().Done()
		default:
			return false
		}
		return true
	})
	s := newSite(t, func(setup *setup) { setup.Models.OnDevice = offered })
	socket := s.listen()
	await := func(reached func(copilot.OnDevice) bool) { awaitEvent(s, socket, "on_device", reached) }
	const installation = devicePath + "/installation"
	order := copilot.InstallOrder{Model: "tiny", InstallProgram: true}

	s.call("POST", installation, copilot.InstallOrder{Model: "tiny"}).refused(422, "Allow installing")
	s.call("GET", devicePath, nil)
	s.call("POST", installation, order)
	await(func(state copilot.OnDevice) bool { return state.Installation != nil && state.Installation.Error != "" })

	s.call("POST", installation, order)
	await(func(state copilot.OnDevice) bool { return state.Installation.Stage == "Downloading Tiny" })
	s.call("POST", installation, order).refused(409, "being set up")
	if state := decoded[copilot.OnDevice](s.call("DELETE", installation, nil)); state.Installation != nil || state.Models[0].Installed || state.Program == "" {
		t.Errorf("after stopping: %+v", state)
	}

	requests.Store(2)
	s.call("POST", installation, order)
	await(func(state copilot.OnDevice) bool { return state.Installation == nil && state.Server.State == "running" })
	settings := decoded[copilot.ModelSettings](s.call("GET", modelPath, nil))
	if active := settings.Active; active == nil || active.ID != "local/tiny" || active.Title != "Tiny" || active.Images {
		t.Fatalf("the default is %+v", active)
	}
	if state := decoded[copilot.OnDevice](s.call("POST", devicePath+"/stop", nil)); state.Server.State != "stopped" {
		t.Errorf("after freeing it: %+v", state.Server)
	}
	if got := decoded[copilot.Connection](s.call("POST", modelPath+"/test", settings.ModelChoice)); got.Status != "ok" {
		t.Errorf("connection = %+v", got)
	}

	state := decoded[copilot.OnDevice](s.call("DELETE", devicePath+"/models/tiny", nil))
	if state.Models[0].Installed || state.Server.State != "stopped" || decoded[copilot.ModelSettings](s.call("GET", modelPath, nil)).Configured {
		t.Errorf("after removing it: %+v", state)
	}
}
