package workload

import (
	"cmp"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
)

// vocabulary holds the words that give texts their subjects, the most used first.
type vocabulary []string

func newVocabulary(texts []string) vocabulary {
	// The commonest words carry the grammar, and so what makes a message a request or a correction.
	const grammarWords, shortestWord = 200, 4
	counts := map[string]int{}
	for _, text := range texts {
		for word := range strings.FieldsSeq(text) {
			if len(word) >= shortestWord && strings.Trim(word, "abcdefghijklmnopqrstuvwxyz") == "" {
				counts[word]++
			}
		}
	}
	words := ByCount(counts)
	return words[min(grammarWords, len(words)):]
}

// shuffled pairs each word with another that is used about as often. The same seed gives the same pairs.
func (v vocabulary) shuffled(seed int) map[string]string {
	const band = 100
	random := rand.New(rand.NewPCG(uint64(seed), 0)) //nolint:gosec // Runs must be comparable.
	swaps := map[string]string{}
	for words := range slices.Chunk(v, band) {
		for i, other := range random.Perm(len(words)) {
			swaps[words[i]] = words[other]
		}
	}
	return swaps
}

func replaceWords(text string, swaps map[string]string) string {
	words := strings.Split(text, " ")
	for i, word := range words {
		words[i] = cmp.Or(swaps[word], word)
	}
	return strings.Join(words, " ")
}

// ByCount returns the keys, the one with the highest count first.
func ByCount(counts map[string]int) []string {
	return slices.SortedFunc(maps.Keys(counts), func(a, b string) int {
		return cmp.Or(cmp.Compare(counts[b], counts[a]), cmp.Compare(a, b))
	})
}

// madeUpWord returns a different word that can be spoken for each number.
func madeUpWord(number int) string {
	const consonants, vowels = "bdfgklmnprtvz", "aiou"
	var word strings.Builder
	for syllables := 0; syllables < 2 || number > 0; syllables++ {
		word.WriteByte(consonants[number%len(consonants)])
		number /= len(consonants)
		word.WriteByte(vowels[number%len(vowels)])
		number /= len(vowels)
	}
	return word.String()
}
