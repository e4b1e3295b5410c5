package lang

import (
	"encoding/json"
	"errors"
	"io"
	"net/http"
)

// Prefix starts the path of every route, in the server and in the browser.
const Prefix = "/api/lang/"

// MaxRequestBytes leaves room for two versions of the largest pipeline, with their facts.
const MaxRequestBytes = 32 << 20

// Handler serves POST requests for the Routes under Prefix, in JSON.
func Handler() http.Handler {
	routes := map[string]Route{}
	for _, route := range Routes() {
		routes[Prefix+route.Name] = route
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch route, found := routes[r.URL.Path]; {
		case !found:
			Refuse(w, http.StatusNotFound, "the language service has no such route")
		case r.Method != http.MethodPost:
			w.Header().Set("Allow", http.MethodPost)
			Refuse(w, http.StatusMethodNotAllowed, "the language service takes only POST")
		default:
			serve(w, route, http.MaxBytesReader(w, r.Body, MaxRequestBytes))
		}
	})
}

func serve(w http.ResponseWriter, route Route, request io.Reader) {
	response, err := route.Answer(request)
	_, tooLarge := errors.AsType[*http.MaxBytesError](err)
	_, malformed := errors.AsType[MalformedError](err)
	switch {
	case tooLarge:
		Refuse(w, http.StatusRequestEntityTooLarge, "the request is larger than 32 MB")
	case malformed:
		Refuse(w, http.StatusBadRequest, err.Error())
	case err != nil:
		Refuse(w, http.StatusUnprocessableEntity, err.Error())
	default:
		reply(w, http.StatusOK, response)
	}
}

// Refuse answers with an error in the shape of RFC 9457, which the rest of the API uses too.
func Refuse(w http.ResponseWriter, status int, detail string) {
	reply(w, status, map[string]any{"title": http.StatusText(status), "status": status, "detail": detail})
}

func reply(w http.ResponseWriter, status int, body any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body) // fails only if the client has gone
}
