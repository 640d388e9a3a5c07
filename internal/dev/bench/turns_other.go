//go:build !linux

package main

import "fmt"

func benchTurns(bench) error {
	fmt.Println("The cost of a turn is measured only on Linux, where a process can adopt what its children leave behind.")
	return nil
}
