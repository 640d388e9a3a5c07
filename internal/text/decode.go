// Package text turns bytes as people save them into text, and text into
// something safe to show on a terminal.
package text

import (
	"bytes"
	"errors"
	"fmt"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Decode returns a file that a person saved as UTF-8 text, with LF line ends and no byte order mark.
func Decode(data []byte) ([]byte, error) {
	decoded, err := DecodeKeepingLineEnds(data)
	if err != nil || bytes.IndexByte(decoded, '\r') < 0 {
		return decoded, err
	}
	decoded = bytes.ReplaceAll(decoded, []byte("\r\n"), []byte("\n"))
	return bytes.ReplaceAll(decoded, []byte("\r"), []byte("\n")), nil
}

// DecodeKeepingLineEnds is Decode for a file that will be edited, and then saved with EncodeLike.
// It is the one place where bytes become text, and it guesses no encoding.
func DecodeKeepingLineEnds(data []byte) ([]byte, error) {
	decoded, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	switch {
	case err != nil:
		return nil, err
	case bytes.IndexByte(decoded, 0) >= 0:
		return nil, errors.New("it holds NUL bytes, so it is not UTF-8 text")
	case !utf8.Valid(decoded):
		return nil, fmt.Errorf("line %d is not UTF-8; save the file as UTF-8", firstInvalidLine(decoded))
	}
	return decoded, nil
}

// markedEncodings are those that write a byte order mark.
var markedEncodings = []encoding.Encoding{
	unicode.UTF8BOM,
	unicode.UTF16(unicode.LittleEndian, unicode.UseBOM),
	unicode.UTF16(unicode.BigEndian, unicode.UseBOM),
}

// EncodeLike returns edited text in the encoding that its original was saved in, with the same mark.
func EncodeLike(original, edited []byte) []byte {
	for _, candidate := range markedEncodings {
		// An encoder writes its mark before the first character, and only then. Neither call can fail.
		space, _ := candidate.NewEncoder().Bytes([]byte(" "))
		spaces, _ := candidate.NewEncoder().Bytes([]byte("  "))
		mark := space[:2*len(space)-len(spaces)]
		if bytes.HasPrefix(original, mark) {
			encoded, _ := candidate.NewEncoder().Bytes(edited)
			return append(mark, bytes.TrimPrefix(encoded, mark)...)
		}
	}
	return edited
}

func firstInvalidLine(data []byte) int {
	number := 0
	for line := range bytes.Lines(data) {
		number++
		if !utf8.Valid(line) {
			break
		}
	}
	return number
}
