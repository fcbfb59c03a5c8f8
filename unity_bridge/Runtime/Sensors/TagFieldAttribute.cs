using UnityEngine;

namespace Playalike
{
    /// <summary>Shows a string as a list of the project's tags. Unity logs an error for any other.</summary>
    sealed class TagFieldAttribute : PropertyAttribute { }
}
