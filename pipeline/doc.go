// Package pipeline checks and runs pipeline files. It knows no language and no file format:
// those come from a [Catalogue] of readers, stages and writers, such as the one in package stages.
//
// [Load] reads and checks a file, and [File.Run] runs or resumes it. A new component is a [Spec]:
// a name, a typed options struct, and a function that builds a [Reader], a [Stage] or a [Writer].
package pipeline
