package triage

import (
	"path"
	"slices"
	"strings"
)

// touchedFile returns a changed file that lies in the failing area, or "". The
// area is the files and packages that a failure names, their folders, and the
// code that a failing test file is named after. A base name alone never decides
// between folders.
func touchedFile(failing, changed []string) string {
	hasFolders := slices.ContainsFunc(failing, func(p string) bool { return strings.ContainsAny(p, `/\`) })
	for _, place := range failing {
		place = strings.TrimPrefix(strings.ReplaceAll(place, `\`, "/"), "./")
		bare := !strings.Contains(place, "/")
		for _, file := range changed {
			switch {
			case place == "":
			case place == file, !bare && inArea(place, file):
				return file
			case bare && !hasFolders && (namesTest(place, file) || inArea(strings.ReplaceAll(place, ".", "/"), file)):
				return file
			}
		}
	}
	return ""
}

func inArea(place, file string) bool {
	folder := path.Dir(file)
	switch {
	case endsWithPath(file, place), folder != "." && endsWithPath(place, file):
		return true
	case folder != "." && endsWithPath(place, folder): // a package
		return true
	case endsWithPath(strings.TrimSuffix(file, path.Ext(file)), place) && strings.Contains(place, "/"): // a class or module
		return true
	case path.Ext(place) != "" && ownFolders(folder) != "" && endsWithPath(path.Dir(place), folder):
		return true
	}
	// A test and its subject mirror each other below test/ and src/.
	tested, subject := ownFolders(path.Dir(place)), ownFolders(folder)
	return isTestFile(place) && subjectOf(place) == subjectOf(file) &&
		(tested == "" || tested == subject || subject != "" && (endsWithPath(tested, subject) || endsWithPath(subject, tested)))
}

// namesTest matches a test file that a log gives without its folder.
func namesTest(place, file string) bool {
	return isTestFile(place) && subjectOf(place) == subjectOf(file)
}

func endsWithPath(whole, tail string) bool {
	return whole == tail || strings.HasSuffix(whole, "/"+tail)
}

// ownFolders drops the folder names that every project has.
func ownFolders(folder string) string {
	common := []string{".", "src", "lib", "app", "main", "java", "kotlin", "test", "tests", "__tests__", "spec", "unit"}
	return strings.Join(slices.DeleteFunc(strings.Split(folder, "/"), func(name string) bool { return slices.Contains(common, name) }), "/")
}

func stem(file string) string { return strings.TrimSuffix(path.Base(file), path.Ext(file)) }

func isTestFile(file string) bool { return subjectOf(file) != stem(file) }

func subjectOf(file string) string {
	name := strings.TrimPrefix(stem(file), "test_")
	for _, suffix := range []string{"_test", ".test", "_spec", ".spec", "Tests", "Test"} {
		name = strings.TrimSuffix(name, suffix)
	}
	return name
}
