package main

import (
	"seekd/daemon"
	"seekd/search"
	"seekd/search/fastcrw"
)

// engines is the one list of engines. The first is the default.
func engines() []search.Descriptor {
	return []search.Descriptor{
		fastcrw.Descriptor(),
	}
}

// engineRoutes are the routes that engines have beside searching.
func engineRoutes() []daemon.Route {
	return nil
}

func engineIDs() (ids []string) {
	for _, d := range engines() {
		ids = append(ids, d.ID)
	}
	return ids
}
