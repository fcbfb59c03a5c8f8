using System;
using Unity.MLAgents.Sensors;
using UnityEngine;

namespace Playalike
{
    /// <summary>
    /// Adds what the player sees to takes and to training, for finding and rewarding styles by
    /// sight. The model never gets it, and a release build has no such sensor.
    /// </summary>
    [AddComponentMenu("Playalike/Screen Sensor")]
    [DisallowMultipleComponent]
    [RequireComponent(typeof(PersonaSlider))]
    public sealed class ScreenSensor : SensorComponent
    {
        [Tooltip("The player's view. Empty means the main camera.")]
        public Camera Camera;

        [Tooltip("The width and height of the picture, in pixels.")]
        [Range(32, 256)]
        public int Size = 64;

#if UNITY_EDITOR || DEVELOPMENT_BUILD
        ScreenPictures m_Pictures;

        public override ISensor[] CreateSensors() => Application.isPlaying
            ? new ISensor[] { m_Pictures ??= new ScreenPictures(this) }
            : Array.Empty<ISensor>();

        void OnDestroy() => m_Pictures?.Release();
#else
        public override ISensor[] CreateSensors() => Array.Empty<ISensor>();
#endif
    }
}
