package transcript

import "io"

// Follow moves the cursor through what is new in a running Claude Code session, or through the last bytes of that, up to limit.
func (Library) Follow(path string, c *Cursor, limit int64, emit func(Event)) error {
	file, size, err := openRegular(path)
	if err != nil {
		return err
	}
	defer file.Close()
	// Starting inside a line is harmless: its rest is not JSON.
	c.Agent, c.Offset = Claude, min(size, max(c.Offset, size-limit, 0))
	reader := NewReader(io.NewSectionReader(file, c.Offset, size-c.Offset), *c)
	for err == nil {
		err = reader.Next(emit)
	}
	*c = reader.Cursor()
	return nil
}
