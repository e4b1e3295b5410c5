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

// Handler serves POST requests for check, diff and edit under Prefix, in JSON.
func Handler() http.Handler {
	routes := map[string]route{
		Prefix + "check": serve(func(request CheckRequest) (CheckResponse, error) { return Check(request), nil }),
		Prefix + "diff":  serve(func(request DiffRequest) (DiffResponse, error) { return Diff(request), nil }),
		Prefix + "edit":  serve(Edit),
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var status int
		var body any
		switch route := routes[r.URL.Path]; {
		case route == nil:
			status, body = refuse(http.StatusNotFound, "the language service has no such route")
		case r.Method != http.MethodPost:
			w.Header().Set("Allow", http.MethodPost)
			status, body = refuse(http.StatusMethodNotAllowed, "the language service takes only POST")
		default:
			status, body = route(http.MaxBytesReader(w, r.Body, MaxRequestBytes))
		}
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(status)
		_ = json.NewEncoder(w).Encode(body) // fails only if the client has gone
	})
}

type route func(request io.Reader) (status int, body any)

func serve[Request, Response any](answer func(Request) (Response, error)) route {
	return func(body io.Reader) (int, any) {
		var request Request
		if err := json.NewDecoder(body).Decode(&request); err != nil {
			if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
				return refuse(http.StatusRequestEntityTooLarge, "the request is larger than 32 MB")
			}
			return refuse(http.StatusBadRequest, "the request is not the JSON that this route takes: "+err.Error())
		}
		response, err := answer(request)
		if err != nil {
			return refuse(http.StatusUnprocessableEntity, err.Error())
		}
		return http.StatusOK, response
	}
}

// refuse gives an error in the shape of RFC 9457, which the rest of the API uses too.
func refuse(status int, detail string) (int, any) {
	return status, map[string]any{"title": http.StatusText(status), "status": status, "detail": detail}
}
