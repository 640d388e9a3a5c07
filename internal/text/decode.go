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
	if err != nil {
		return nil, err
	}
	// A tool that takes a mark for text saves it again behind its own.
	decoded = bytes.TrimLeft(decoded, "\ufeff")
	decoded = bytes.ReplaceAll(decoded, []byte("\r\n"), []byte("\n"))
	return bytes.ReplaceAll(decoded, []byte("\r"), []byte("\n")), nil
}

// DecodeKeepingLineEnds is Decode for a file that will be edited, and then saved with EncodeLike.
// It is the one place where bytes become text. A byte order mark may announce UTF-16; nothing is guessed.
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

// encodingsByMark holds what each byte order mark announces.
var encodingsByMark = map[string]encoding.Encoding{
	"\xef\xbb\xbf": encoding.Nop,
	"\xff\xfe":     unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM),
	"\xfe\xff":     unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM),
}

// EncodeLike returns edited text in the encoding that its original was saved in, with the same mark.
func EncodeLike(original, edited []byte) []byte {
	for mark, announced := range encodingsByMark {
		if bytes.HasPrefix(original, []byte(mark)) {
			encoded, _ := announced.NewEncoder().Bytes(edited) // These encodings can hold any text.
			return append([]byte(mark), encoded...)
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
