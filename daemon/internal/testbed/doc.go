// Package testbed runs a real daemon for the tests of its packages.
package testbed
