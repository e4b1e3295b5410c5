// Package tether ties child processes to the life of this one.
package tether
