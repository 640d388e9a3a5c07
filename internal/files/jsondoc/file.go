package jsondoc

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"

	"mull/internal/files/safefile"
	"mull/internal/text"
)

// ReadFile decodes one of mull's own files. One that is not there leaves into as it is.
func ReadFile(path string, into any) error {
	data, err := safefile.Read(path, 256*safefile.MB)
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
