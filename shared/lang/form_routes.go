package lang

func formRoutes() []Route { return nil }
