#if UNITY_EDITOR || DEVELOPMENT_BUILD
using System;
using Unity.MLAgents;
using Unity.MLAgents.Policies;
using UnityEngine;
using UnityEngine.SceneManagement;

namespace Playalike
{
    /// <summary>What takes and playtests should know, but the ML-Agents formats leave out.</summary>
    sealed class GameFacts
    {
        public string Scene;
        public string Behaviour;
        public string MLAgents;
        public string[] ActionNames;

        /// <summary>Null, as is the period, for an agent that asks for its decisions itself.</summary>
        public float? TimeStep;
        public int? DecisionPeriod;

        // Unity 6 keeps time as a fraction, and gives 0.02 back as 0.01999999.
        public static float PhysicsStep => (float)Math.Round(Time.fixedDeltaTime, 6);

        /// <param name="agent">One that has been enabled.</param>
        public static GameFacts Of(Agent agent)
        {
            var behaviour = agent.GetComponent<BehaviorParameters>();
            var names = behaviour.BrainParameters.VectorActionDescriptions;
            var actions = AgentInternals.AllActions(agent);
            var isRegular = agent.TryGetComponent<DecisionRequester>(out var requester);
            return new GameFacts
            {
                Scene = SceneManager.GetActiveScene().name,
                Behaviour = behaviour.BehaviorName,
                MLAgents = AgentInternals.PackageVersion,
                ActionNames =
                    names?.Length == actions.NumContinuousActions + actions.SumOfDiscreteBranchSizes ? names : null,
                TimeStep = isRegular ? PhysicsStep : null,
                DecisionPeriod = isRegular ? requester.DecisionPeriod : null,
            };
        }

        public JsonWriter AddTo(JsonWriter json) => json
            .Add("format", 1)
            .Add("scene", Scene)
            .Add("behaviour", Behaviour)
            .Add("ml_agents", MLAgents)
            .Add("time_step", TimeStep)
            .Add("decision_period", DecisionPeriod)
            .AddList("action_names", ActionNames);
    }
}
#endif
