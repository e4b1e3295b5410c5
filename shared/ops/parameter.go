package ops

import "headrace/shared/types"

// Parameter is an input of a pipeline, declared by ff.param.
type Parameter struct {
	Name     string     `json:"name"`
	Type     types.Type `json:"type"`
	Required bool       `json:"required"`
}
