package words

import (
	"math"
	"strings"
)

// Shared counts the words that two sorted lists both have.
func Shared(a, b []string) (count int) {
	for len(a) > 0 && len(b) > 0 {
		order := strings.Compare(a[0], b[0])
		if order == 0 {
			count++
		}
		if order <= 0 {
			a = a[1:]
		}
		if order >= 0 {
			b = b[1:]
		}
	}
	return count
}

// Likeness is the cosine of two sets of words, from 0 to 1. It takes the number of words
// that they share and the number in each, or the weights of those words.
func Likeness[N int | float64](shared, a, b N) float64 {
	if shared == 0 {
		return 0
	}
	return float64(shared) / math.Sqrt(float64(a*b))
}
