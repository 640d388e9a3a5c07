package main

import (
	"bufio"
	"fmt"
	"os"
	"slices"
	"strings"
)

func (c *cli) canAsk() bool {
	return !c.yes && !c.json && isTerminal(os.Stdin) && isTerminal(os.Stderr)
}

// ask takes Enter for yes, and the end of input for no.
func ask(question string) bool { return confirmed(question+" [Y/n] ", "", "y", "yes") }

// askDefaultNo is for what cannot be undone.
func askDefaultNo(question string) bool { return confirmed(question+" [y/N] ", "y", "yes") }

func confirmed(prompt string, agreeing ...string) bool {
	return slices.Contains(agreeing, answerTo(prompt))
}

// answerTo returns what the user types, in lower case. The end of input is "no".
func answerTo(prompt string) string {
	fmt.Fprint(os.Stderr, prompt)
	answer, err := bufio.NewReader(os.Stdin).ReadString('\n')
	if err != nil {
		fmt.Fprintln(os.Stderr) // No Enter has ended the line.
		return "no"
	}
	return strings.ToLower(strings.TrimSpace(answer))
}
