#if UNITY_EDITOR || DEVELOPMENT_BUILD
using Unity.MLAgents;
using Unity.MLAgents.Sensors;
using UnityEngine;
using UnityEngine.Rendering;

namespace Playalike
{
    /// <summary>
    /// Renders the camera at each decision, while a take or Python wants it. A screenshot would
    /// lag behind a sped-up game, and would show the overlay, which spells out the persona.
    /// </summary>
    sealed class ScreenPictures : ISensor
    {
        readonly ScreenSensor m_Owner;
        readonly Texture2D m_Texture;
        readonly ObservationSpec m_Spec;
        readonly byte[] m_Blank;
        byte[] m_Picture;

        public ScreenPictures(ScreenSensor owner)
        {
            m_Owner = owner;
            m_Spec = ObservationSpec.Visual(3, owner.Size, owner.Size);
            m_Texture = new Texture2D(owner.Size, owner.Size, TextureFormat.RGB24, false);
            m_Texture.SetPixels32(new Color32[owner.Size * owner.Size]);
            m_Picture = m_Blank = m_Texture.EncodeToPNG();
        }

        bool IsWanted => Academy.IsInitialized && (Academy.Instance.IsCommunicatorOn
            || (m_Owner.TryGetComponent<PersonaRecorder>(out var recorder) && recorder.IsRecording));

        public string GetName() => BridgeSensors.Screen;

        public ObservationSpec GetObservationSpec() => m_Spec;

        public CompressionSpec GetCompressionSpec() => new CompressionSpec(SensorCompressionType.PNG);

        public byte[] GetCompressedObservation() => m_Picture;

        public int Write(ObservationWriter writer) => writer.WriteTexture(m_Texture, false);

        public void Update()
        {
            m_Picture = m_Blank;
            if (!IsWanted || SystemInfo.graphicsDeviceType == GraphicsDeviceType.Null)
                return;
            var camera = m_Owner.Camera != null ? m_Owner.Camera : Camera.main;
            if (camera == null)
                return;
            RenderWholeView(camera);
            m_Picture = m_Texture.EncodeToPNG();
        }

        public void Reset() { }

        public void Release() => Object.Destroy(m_Texture);

        /// <summary>Squeezes the view into the square, as Python does a video, instead of cropping it.</summary>
        void RenderWholeView(Camera camera)
        {
            // Setting the aspect, even to itself, stops it from following the render target.
            var aspect = camera.aspect;
            camera.aspect = aspect;
            CameraSensor.ObservationToTexture(camera, m_Texture, m_Texture.width, m_Texture.height);
            camera.ResetAspect();
            if (!Mathf.Approximately(camera.aspect, aspect))
                camera.aspect = aspect;
        }
    }
}
#endif
