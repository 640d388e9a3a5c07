package jsondoc

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"

	"mull/internal/files/safefile"
	"mull/internal/text"
)

// MaxFileSize is the limit of ReadFile. A file that can grow is written through it.
const MaxFileSize safefile.Limit = 256 * safefile.MB

// ReadFile decodes one of mull's own files. One that is not there leaves into as it is.
func ReadFile(path string, into any) error {
	data, err := MaxFileSize.Read(path)
	if err == nil {
		data, err = text.Decode(data)
	}
	if err == nil {
		err = Explain(json.Unmarshal(data, into))
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("cannot read %s: %w", path, err)
	}
	return nil
}
