using Unity.MLAgents.Actuators;
using Unity.MLAgents.Sensors;
using UnityEngine;

namespace Playalike.Samples
{
    /// <summary>Walks, sidesteps and jumps to the goal. Falling off the floor loses the episode.</summary>
    [RequireComponent(typeof(CharacterController))]
    public sealed class NavigationAgent : KeyboardAgent
    {
        public const int Observations = 2;

        const float k_Speed = 5;
        const float k_DegreesASecond = 150;
        const float k_JumpSpeed = 7;
        const float k_Gravity = 20;
        const float k_Reach = 1.5f;

        public NavigationLevel Level;

        CharacterController m_Body;
        PlaytestProbe m_Probe;
        float m_RiseSpeed;

        public override void Initialize()
        {
            m_Body = GetComponent<CharacterController>();
            m_Probe = GetComponent<PlaytestProbe>();
        }

        public override void OnEpisodeBegin()
        {
            base.OnEpisodeBegin();
            var seed = Random.Range(0, int.MaxValue);
            m_Probe.ReportSeed(seed);
            Level.Arrange(seed);

            // An enabled controller would pull the body back to where it was.
            m_Body.enabled = false;
            transform.SetPositionAndRotation(Level.Entrance, Quaternion.identity);
            m_Body.enabled = true;
            m_RiseSpeed = 0;
        }

        public override void CollectObservations(VectorSensor sensor)
        {
            sensor.AddObservation(m_Body.isGrounded);
            sensor.AddObservation(m_RiseSpeed / k_JumpSpeed);
        }

        public override void OnActionReceived(ActionBuffers actions)
        {
            base.OnActionReceived(actions);
            Move(Time.fixedDeltaTime);

            foreach (var coin in Level.Coins)
            {
                if (!coin.gameObject.activeSelf || !IsAt(coin))
                    continue;
                coin.gameObject.SetActive(false);
                m_Probe.ReportEvent("coin");
            }
            if (IsAt(Level.Goal))
                Win();
            else if (transform.position.y < Level.Entrance.y - 4)
                Lose();
        }

        void Move(float seconds)
        {
            if (m_Body.isGrounded)
                m_RiseSpeed = Value("Jump") * k_JumpSpeed;
            m_RiseSpeed -= k_Gravity * seconds;
            transform.Rotate(0, Value("Turn") * k_DegreesASecond * seconds, 0);
            var heading = transform.forward * Value("Walk") + transform.right * Value("Sidestep");
            m_Body.Move((heading.normalized * k_Speed + Vector3.up * m_RiseSpeed) * seconds);
        }

        bool IsAt(Transform thing) => Vector3.Distance(transform.position, thing.position) < k_Reach;
    }
}
