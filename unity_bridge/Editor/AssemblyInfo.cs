using System.Runtime.CompilerServices;

[assembly: InternalsVisibleTo("Playalike.Editor.Tests")]
