package host

import (
	"slices"
	"strconv"
	"strings"
)

// IsOlder is false for a version that is not made of numbers.
func IsOlder(version, than string) bool {
	numbers := func(version string) (parts []int) {
		for part := range strings.SplitSeq(version, ".") {
			number, err := strconv.Atoi(part)
			if err != nil {
				return nil
			}
			parts = append(parts, number)
		}
		return parts
	}
	parts := numbers(version)
	return parts != nil && slices.Compare(parts, numbers(than)) < 0
}
