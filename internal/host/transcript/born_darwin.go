package transcript

import "golang.org/x/sys/unix"

// Born is when the file was made, in Unix nanoseconds, or 0 if the file system does not say.
func (f Found) Born() int64 {
	var info unix.Stat_t
	if unix.Stat(f.Path, &info) != nil {
		return 0
	}
	return info.Btim.Nano()
}
