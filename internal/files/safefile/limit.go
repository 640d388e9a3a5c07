package safefile

import "fmt"

// Limit is the largest size, in bytes, of a kind of file that mull both reads and writes.
// Doing both through one Limit means that mull never writes what it could not read again.
type Limit int64

// Read is the package's Read, with this limit.
func (l Limit) Read(path string) ([]byte, error) { return Read(path, int64(l)) }

// Check refuses a content of that size, for a caller that must know before it changes anything else.
func (l Limit) Check(path string, size int) error {
	if int64(size) > int64(l) {
		return fmt.Errorf("%s was not written, since it would be larger than the limit of %d MB", path, l/MB)
	}
	return nil
}

// Write is the package's Write, for a content within the limit.
func (l Limit) Write(path string, data []byte) error { return l.write("", path, data, private) }

// WriteStaged is Write with the temporary file in the folder staging, so that a
// killed process leaves nothing beside path.
func (l Limit) WriteStaged(staging, path string, data []byte) error {
	return l.write(staging, path, data, private)
}

// WriteShared is the package's WriteShared, for a content within the limit.
func (l Limit) WriteShared(path string, data []byte) error { return l.write("", path, data, shared) }

func (l Limit) write(staging, path string, data []byte, mode modes) error {
	if err := l.Check(path, len(data)); err != nil {
		return err
	}
	return write(staging, path, data, mode)
}
