using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using StandIn;

namespace UnityEngine
{
    public enum HideFlags { }

    public class Object
    {
        internal bool IsDestroyed;
        string m_Name;

        public string name
        {
            get => this is Component part ? part.gameObject.name : m_Name;
            set => m_Name = value;
        }

        public HideFlags hideFlags { get; set; }

        public static bool operator ==(Object one, Object other) => ReferenceEquals(Living(one), Living(other));
        public static bool operator !=(Object one, Object other) => !(one == other);
        public override bool Equals(object other) => ReferenceEquals(this, other);
        public override int GetHashCode() => base.GetHashCode();

        public static void DontDestroyOnLoad(Object thing) { }
        public static void Destroy(Object thing) => Engine.Doomed.Add(thing);

        public static void DestroyImmediate(Object thing)
        {
            if (thing == null)
                return;
            if (thing is GameObject whole)
            {
                whole.SetActive(false);
                whole.Parts.ToList().ForEach(DestroyImmediate);
            }
            if (thing is MonoBehaviour behaviour)
            {
                behaviour.enabled = false;
                behaviour.Send("OnDestroy");
            }
            (thing as Component)?.gameObject.Parts.Remove((Component)thing);
            thing.IsDestroyed = true;
        }

        static Object Living(Object thing) => thing is { IsDestroyed: false } ? thing : null;
    }

    public class ScriptableObject : Object { }

    public sealed class GameObject : Object
    {
        internal readonly List<Component> Parts = new();
        internal bool IsActive = true;

        public GameObject(string name)
        {
            this.name = name;
            transform = AddComponent<Transform>();
        }

        public Transform transform { get; }
        public int layer { get; set; }
        public string tag { get; set; }

        public bool CompareTag(string other) => tag == other;

        public T AddComponent<T>() where T : Component
        {
            var part = Activator.CreateInstance<T>();
            part.gameObject = this;
            Parts.Add(part);
            (part as MonoBehaviour)?.Settle();
            return part;
        }

        public T GetComponent<T>()
        {
            foreach (var part in Parts)
            {
                if (part is T found)
                    return found;
            }
            return default;
        }

        public void SetActive(bool isActive)
        {
            IsActive = isActive;
            foreach (var behaviour in Parts.OfType<MonoBehaviour>().ToArray())
                behaviour.Settle();
        }
    }

    public class Component : Object
    {
        public GameObject gameObject { get; internal set; }
        public Transform transform => gameObject.transform;

        public T GetComponent<T>() => gameObject.GetComponent<T>();
        public T GetComponentInParent<T>() => GetComponent<T>();
        public T GetComponentInParent<T>(bool includeInactive) => GetComponent<T>();
        public T[] GetComponents<T>() => gameObject.Parts.OfType<T>().ToArray();
        public T[] GetComponentsInChildren<T>() => GetComponents<T>();
        public bool TryGetComponent<T>(out T part) => (part = GetComponent<T>()) != null;
    }

    /// <summary>There is no hierarchy: every object is a root.</summary>
    public class Transform : Component
    {
        public Vector3 position { get; set; }
        public Vector3 eulerAngles { get; set; }
        public Vector3 localScale { get; set; } = new(1, 1, 1);

        public bool IsChildOf(Transform other) => other == this;
    }

    public class Behaviour : Component
    {
        bool m_IsEnabled = true;

        public bool isActiveAndEnabled => m_IsEnabled && gameObject.IsActive;

        public bool enabled
        {
            get => m_IsEnabled;
            set
            {
                m_IsEnabled = value;
                (this as MonoBehaviour)?.Settle();
            }
        }
    }

    public class MonoBehaviour : Behaviour
    {
        readonly Dictionary<string, Action> m_Handlers = new();
        bool m_IsAwake;

        public bool useGUILayout { get; set; }

        /// <summary>Sends whichever of Awake, OnEnable and OnDisable have become due.</summary>
        internal void Settle()
        {
            if (gameObject.IsActive && !m_IsAwake)
            {
                m_IsAwake = true;
                Send("Awake");
            }
            if (isActiveAndEnabled && !Engine.Running.Contains(this))
            {
                Engine.Running.Add(this);
                Send("OnEnable");
            }
            else if (!isActiveAndEnabled && Engine.Running.Remove(this))
                Send("OnDisable");
        }

        internal void Send(string message)
        {
            const BindingFlags any = BindingFlags.Instance | BindingFlags.Public | BindingFlags.NonPublic;
            if (!m_Handlers.TryGetValue(message, out var handler))
                m_Handlers[message] = handler = GetType().GetMethod(message, any)?.CreateDelegate<Action>(this);
            try
            {
                handler?.Invoke();
            }
            catch (Exception error)
            {
                Debug.LogException(error);
            }
        }
    }

    public interface ISerializationCallbackReceiver
    {
        void OnBeforeSerialize();
        void OnAfterDeserialize();
    }
}
