package httpapi

import (
	"context"
	"net/http"

	"headrace/server/internal/templates"
	"headrace/server/internal/workspace"
)

type templateList struct {
	Templates []templates.Template `json:"templates"`
}

type templateRef struct {
	Template string `path:"template"`
}

func (s *server) templateRoutes() {
	route(s, operation("listTemplates", http.MethodGet, "/api/templates", "List the jobs that can be started from a template", mayView, showsStructure),
		func(context.Context, workspace.Caller, *struct{}) (templateList, error) {
			listed, err := s.Templates.List()
			return templateList{listed}, err
		})
	route(s, operation("startTemplate", http.MethodPost, "/api/templates/{template}", "Make a template's drafts and sample data, under a free name", mayEdit, authors),
		func(ctx context.Context, caller workspace.Caller, in *templateRef) (templates.StartedTemplate, error) {
			return s.Templates.Start(ctx, caller, in.Template)
		})
}
