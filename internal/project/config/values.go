package config

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"mull/internal/files/jsondoc"
)

// parser turns what a person typed into the value that is stored. Its error says what is allowed.
type parser func(value string) (any, error)

func boolean(value string) (any, error) {
	switch strings.ToLower(value) {
	case "true", "on", "yes":
		return true, nil
	case "false", "off", "no":
		return false, nil
	}
	return nil, errors.New("use true or false")
}

func oneOf(choices []string) parser {
	return func(value string) (any, error) {
		value = strings.ToLower(value)
		if !slices.Contains(choices, value) {
			return nil, fmt.Errorf("use one of %s", strings.Join(choices, ", "))
		}
		return value, nil
	}
}

func positive(value string) (any, error) {
	const largest = 1_000_000
	if n, err := strconv.ParseFloat(value, 64); err == nil && n > 0 && n <= largest {
		return n, nil
	}
	return nil, fmt.Errorf("use a number above 0, up to %d", largest)
}

func share(value string) (any, error) {
	number, isPercent := strings.CutSuffix(value, "%")
	n, err := strconv.ParseFloat(strings.TrimSpace(number), 64)
	if isPercent {
		n /= 100
	}
	if err == nil && n >= 0 && n <= 1 {
		return n, nil
	}
	return nil, errors.New("use a share from 0 to 1, such as 0.2 or 20%")
}

func whole(least, most float64) parser {
	return func(value string) (any, error) {
		n, err := strconv.ParseFloat(value, 64)
		inRange := n >= least && n <= most
		if err == nil && inRange && n == math.Trunc(n) {
			return int(n), nil
		}
		return nil, fmt.Errorf("use a whole number from %.0f to %.0f", least, most)
	}
}

func modelName(value string) (any, error) {
	notInName := func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }
	if value == "" || value[0] == '-' || strings.ContainsFunc(value, notInName) {
		return nil, errors.New("use opus, sonnet, haiku or a model's full name")
	}
	return value, nil
}

func oneLine(value string) (any, error) {
	if strings.ContainsFunc(value, unicode.IsControl) {
		return nil, errors.New("use one line of printable text")
	}
	return value, nil
}

// pathList is stored as a JSON list, and shown with commas.
type pathList []string

func (l pathList) String() string {
	for _, path := range l {
		if len(splitCommas(path)) > 1 {
			return string(jsondoc.Marshal([]string(l))) // With commas between them, it would read back as two paths.
		}
	}
	return strings.Join(l, ", ")
}

// folders takes a JSON list, or paths with commas between them.
func folders(value string) (any, error) {
	paths := pathList{}
	// A glob may start with a bracket too.
	isJSON := strings.HasPrefix(value, `["`) || strings.HasPrefix(value, "[") && json.Valid([]byte(value))
	if !isJSON {
		paths = append(paths, splitCommas(value)...)
	} else if err := json.Unmarshal([]byte(value), &paths); err != nil {
		return nil, errors.New("use a list of texts")
	}
	for _, path := range paths {
		isRelative := path == "." || strings.HasPrefix(path, "./") || strings.HasPrefix(path, "..")
		if path == "" || isRelative || strings.ContainsFunc(path, unicode.IsControl) {
			return nil, errors.New("use whole paths, names or globs, such as ~/work, scratch or /srv/*/tmp")
		}
	}
	return paths, nil
}

// wholeFolders is folders without names and globs.
func wholeFolders(value string) (any, error) {
	parsed, err := folders(value)
	paths, _ := parsed.(pathList)
	isVague := func(path string) bool {
		return !strings.HasPrefix(path, "/") && !strings.HasPrefix(path, "~/") || strings.ContainsAny(path, "*?")
	}
	if err != nil || slices.ContainsFunc(paths, isVague) {
		return nil, errors.New("use whole paths without globs, such as ~/go/pkg/mod")
	}
	return paths, nil
}

// commandStarts takes the first words of commands, as a JSON list or with commas between them.
func commandStarts(value string) (any, error) {
	starts := append(pathList{}, splitCommas(value)...)
	if strings.HasPrefix(value, "[") && json.Unmarshal([]byte(value), &starts) != nil {
		return nil, errors.New("use a list of texts")
	}
	for _, start := range starts {
		if strings.TrimSpace(start) == "" || strings.ContainsAny(start, "*|&;<>$`()'\",\n") {
			return nil, errors.New("use the first words of each command, such as go test, go doc")
		}
	}
	return starts, nil
}

// splitCommas leaves alone the commas inside a glob's braces.
func splitCommas(value string) []string {
	var parts []string
	depth := 0
	start := 0
	for i, char := range value {
		switch {
		case char == '{':
			depth++
		case char == '}':
			depth--
		case char == ',' && depth <= 0:
			parts = append(parts, strings.TrimSpace(value[start:i]))
			start = i + 1
		}
	}
	parts = append(parts, strings.TrimSpace(value[start:]))
	return slices.DeleteFunc(parts, func(part string) bool { return part == "" })
}

func optional(parse parser) parser {
	return func(value string) (any, error) {
		if value == "" {
			return "", nil
		}
		return parse(value)
	}
}
