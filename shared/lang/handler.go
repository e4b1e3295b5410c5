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
		var status int
		var body any
		switch route, found := routes[r.URL.Path]; {
		case !found:
			status, body = refuse(http.StatusNotFound, "the language service has no such route")
		case r.Method != http.MethodPost:
			w.Header().Set("Allow", http.MethodPost)
			status, body = refuse(http.StatusMethodNotAllowed, "the language service takes only POST")
		default:
			status, body = serve(route, http.MaxBytesReader(w, r.Body, MaxRequestBytes))
		}
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(status)
		_ = json.NewEncoder(w).Encode(body) // fails only if the client has gone
	})
}

func serve(route Route, request io.Reader) (status int, body any) {
	response, err := route.Answer(request)
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return refuse(http.StatusRequestEntityTooLarge, "the request is larger than 32 MB")
	}
	if _, malformed := errors.AsType[Malformed](err); malformed {
		return refuse(http.StatusBadRequest, err.Error())
	}
	if err != nil {
		return refuse(http.StatusUnprocessableEntity, err.Error())
	}
	return http.StatusOK, response
}

// refuse gives an error in the shape of RFC 9457, which the rest of the API uses too.
func refuse(status int, detail string) (int, any) {
	return status, map[string]any{"title": http.StatusText(status), "status": status, "detail": detail}
}
