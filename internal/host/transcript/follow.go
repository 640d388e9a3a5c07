package transcript

import "io"

// Follow moves the cursor through what is new in a running session. If that is more than limit bytes,
// it reads only the last of them. The cursor that it leaves holds none of the user's words.
func (l Library) Follow(path string, cursor *Cursor, limit int64, emit func(Event)) error {
	file, size, err := openRegular(path)
	if err != nil {
		return err
	}
	defer file.Close()

	if cursor.Agent == "" {
		cursor.Agent = l.writerOf(path, io.NewSectionReader(file, 0, size))
	}
	// Starting inside a line is harmless, since the rest of that line is no whole record.
	earliest := max(0, size-limit)
	cursor.Offset = min(size, max(earliest, cursor.Offset))
	reader := l.NewReader(io.NewSectionReader(file, cursor.Offset, size-cursor.Offset), *cursor)
	_ = reader.readAll(emit) // The next call goes on from wherever this one stopped.
	if keeper, ok := reader.decoder.(WordKeeper); ok {
		keeper.ForgetWords()
	}
	*cursor = reader.Cursor()
	return nil
}

// writerOf tells whose a transcript is when it will not be read from its start.
// It returns "" for a file that lies in no host's place and has no record yet.
func (l Library) writerOf(path string, content io.Reader) Agent {
	if source, found := l.keeperOf(path); found {
		return source.Name()
	}
	reader := l.NewReader(content, Cursor{})
	isKnown := func() bool { return reader.cursor.Agent != "" }
	_ = reader.readUntil(isKnown, ignoreEvent)
	return reader.cursor.Agent
}
