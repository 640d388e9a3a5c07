package main

import (
	"fmt"
	"os"

	"mull/internal/files/safefile"
	"mull/internal/instructions/tune"
)

// maxInputSize allows for the largest input, which is a file of edits that tune has kept.
const maxInputSize = int64(tune.MaxEditsSize)

// readInput reads a file, or stdin for "-", and says what to call it. Its error gives the cause only.
func readInput(file string) (data []byte, name string, err error) {
	if file == "-" {
		data, err = safefile.ReadAll(os.Stdin, maxInputSize)
		return data, "stdin", err
	}
	source, err := os.Open(file)
	if err != nil {
		return nil, file, safefile.Cause(err)
	}
	defer source.Close()
	data, err = safefile.ReadAll(source, maxInputSize)
	return data, file, err
}

// parseInput reads a file, or stdin for "-", with a parser. Its error names the file.
func parseInput[T any](file string, parse func([]byte) (T, error)) (T, error) {
	var parsed T
	data, name, err := readInput(file)
	if err == nil {
		parsed, err = parse(data)
	}
	if err != nil {
		return parsed, fmt.Errorf("cannot read %s: %w", name, err)
	}
	return parsed, nil
}
