package places

import "golang.org/x/sys/unix"

func stat(path string) (file fileFacts, exists bool) {
	var info unix.Stat_t
	err := unix.Stat(path, &info)
	file = fileFacts{inode: info.Ino, born: info.Btim.Nano(), modified: info.Mtim.Nano(), changed: info.Ctim.Nano()}
	return file, err == nil
}
