package workflow

import (
	"encoding/json"

	"headrace/server/internal/expr"
	"headrace/server/internal/schemas"
	"headrace/shared/openflow"
)

// fillForm gives an answer its form's defaults, and checks its fields.
func fillForm(form, answer json.RawMessage) (json.RawMessage, error) {
	fields, _ := openflow.Parameters(form)
	value := expr.JSON(string(answer))
	if len(fields) == 0 {
		return json.RawMessage(textOf(value)), nil
	}
	if !value.IsNull() && !value.IsObject() {
		return nil, refuse(ErrInvalid, "the answer must be an object with the form's fields")
	}
	for _, field := range fields {
		if given := member(value, field.Name); given.IsNull() && field.Required {
			return nil, refuse(ErrInvalid, "the form's field %q must be filled in", field.Name)
		} else if fault := schemas.Misfit(field.Schema.JSON(), json.RawMessage(textOf(given))); fault != "" && !given.IsNull() {
			return nil, refuse(ErrInvalid, "the form's field %q does not fit its schema (%s)", field.Name, fault)
		}
	}
	return json.RawMessage(textOf(withDefaults(value, fields))), nil
}
