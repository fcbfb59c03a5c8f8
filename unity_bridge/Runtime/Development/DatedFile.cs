#if UNITY_EDITOR || DEVELOPMENT_BUILD
using System;
using System.Globalization;
using System.IO;

namespace Playalike
{
    /// <summary>Names takes, logs and runs so that they sort by time and replace nothing.</summary>
    static class DatedFile
    {
        public static string NewPath(string folder, string extension)
        {
            var stem = DateTime.Now.ToString("yyyy-MM-dd_HH-mm-ss", CultureInfo.InvariantCulture);
            var path = Path.Combine(folder, stem + extension);
            for (var copy = 2; File.Exists(path) || Directory.Exists(path); copy++)
                path = Path.Combine(folder, $"{stem}_{copy}{extension}");
            return path;
        }
    }
}
#endif
