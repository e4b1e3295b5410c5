package lang

func assistRoutes() []Route { return nil }
