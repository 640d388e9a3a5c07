package transcript

import "golang.org/x/sys/unix"

// Born is when the file was made, in Unix nanoseconds, or 0 if the file system does not say.
func (f Found) Born() int64 {
	var info unix.Statx_t
	if unix.Statx(unix.AT_FDCWD, f.Path, 0, unix.STATX_BTIME, &info) != nil || info.Mask&unix.STATX_BTIME == 0 {
		return 0
	}
	return info.Btime.Sec*1e9 + int64(info.Btime.Nsec)
}
