package lang

import "headrace/shared/form"

func formRoutes() []Route {
	return []Route{
		route("palette", "List the steps that can be added", sure(Palette)),
		route("form", "Describe the settings form of a step", Form),
		route("fill", "Give one of a form's fields a value, without saving it", Fill),
	}
}

// PaletteRequest asks for the palette.
type PaletteRequest struct{}

// PaletteResponse lists the steps that can be added, the common ones first.
type PaletteResponse struct {
	Steps []form.PaletteEntry `json:"steps"`
}

// Palette lists every step of the operation table.
func Palette(PaletteRequest) PaletteResponse { return PaletteResponse{form.Palette()} }
