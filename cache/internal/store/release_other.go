//go:build !linux

package store

func (*Tx) releaseMapping() {}
