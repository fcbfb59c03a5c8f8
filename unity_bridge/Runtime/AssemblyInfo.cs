using System.Runtime.CompilerServices;

[assembly: InternalsVisibleTo("Playalike.Editor")]
[assembly: InternalsVisibleTo("Playalike.Tests")]
