package places

import "golang.org/x/sys/unix"

func stat(path string) (file fileFacts, exists bool) {
	var info unix.Statx_t
	if unix.Statx(unix.AT_FDCWD, path, 0, unix.STATX_BASIC_STATS|unix.STATX_BTIME, &info) != nil {
		// Some containers, and the first WSL, have no statx.
		var plain unix.Stat_t
		err := unix.Stat(path, &plain)
		return fileFacts{inode: plain.Ino, modified: plain.Mtim.Nano(), changed: plain.Ctim.Nano()}, err == nil
	}
	nanos := func(t unix.StatxTimestamp) int64 { return t.Sec*1e9 + int64(t.Nsec) }
	file = fileFacts{inode: info.Ino, modified: nanos(info.Mtime), changed: nanos(info.Ctime)}
	if info.Mask&unix.STATX_BTIME != 0 {
		file.born = nanos(info.Btime)
	}
	return file, true
}
