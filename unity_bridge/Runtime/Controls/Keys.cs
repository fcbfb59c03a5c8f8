using UnityEngine;
#if ENABLE_INPUT_SYSTEM && PLAYALIKE_INPUT_SYSTEM && !ENABLE_LEGACY_INPUT_MANAGER
using System;
using System.Collections.Generic;
using UnityEngine.InputSystem;
using UnityEngine.InputSystem.Controls;
#endif

namespace Playalike
{
    /// <summary>Reads keys and mouse buttons through whichever input system the project has on.</summary>
    static class Keys
    {
        /// <summary>True as well for a key that went down and up again within this frame.</summary>
        public static bool IsDown(KeyCode key) => IsHeld(key) || WentDown(key);

#if ENABLE_LEGACY_INPUT_MANAGER
        public static bool WentDown(KeyCode key) => Input.GetKeyDown(key);

        static bool IsHeld(KeyCode key) => Input.GetKey(key);
#elif ENABLE_INPUT_SYSTEM && PLAYALIKE_INPUT_SYSTEM
        static readonly Dictionary<KeyCode, Key> s_Translated = new Dictionary<KeyCode, Key>
        {
            [KeyCode.Return] = Key.Enter,
            [KeyCode.Print] = Key.PrintScreen,
            [KeyCode.Menu] = Key.ContextMenu,
        };

        public static bool WentDown(KeyCode key) => Button(key)?.wasPressedThisFrame ?? false;

        static bool IsHeld(KeyCode key) => Button(key)?.isPressed ?? false;

        static ButtonControl Button(KeyCode code) => code switch
        {
            KeyCode.Mouse0 => Mouse.current?.leftButton,
            KeyCode.Mouse1 => Mouse.current?.rightButton,
            KeyCode.Mouse2 => Mouse.current?.middleButton,
            _ => Translate(code) == Key.None ? null : Keyboard.current?[Translate(code)],
        };

        static Key Translate(KeyCode code)
        {
            if (s_Translated.TryGetValue(code, out var key))
                return key;
            var name = code.ToString()
                .Replace("Alpha", "Digit").Replace("Keypad", "Numpad").Replace("Control", "Ctrl");
            if (!Enum.TryParse(name, true, out key))
                Debug.LogWarning($"Playalike: the Input System has no key {code}. Choose another.");
            return s_Translated[code] = key;
        }
#else
        // The Input System is chosen in the player settings, but its package is not installed.
        public static bool WentDown(KeyCode key) => false;

        static bool IsHeld(KeyCode key) => false;
#endif
    }
}
