// In place of windows.h: enough for the colours and cursor moves that students add. None has any effect.
#pragma once
typedef void* HANDLE;
typedef int BOOL;
typedef short SHORT;
typedef unsigned short WORD;
typedef unsigned int UINT;
typedef unsigned long DWORD;
struct COORD { short X, Y; };
struct CONSOLE_CURSOR_INFO { DWORD dwSize; BOOL bVisible; };
struct CONSOLE_SCREEN_BUFFER_INFO { COORD dwSize, dwCursorPosition; WORD wAttributes; };
#ifndef TRUE
#define TRUE 1
#define FALSE 0
#endif
#define MAX_PATH 260
#define FOREGROUND_BLUE 1
#define FOREGROUND_GREEN 2
#define FOREGROUND_RED 4
#define FOREGROUND_INTENSITY 8
#define BACKGROUND_BLUE 16
#define BACKGROUND_GREEN 32
#define BACKGROUND_RED 64
#define BACKGROUND_INTENSITY 128
#define ZeroMemory(block, size) __builtin_memset(block, 0, size)
#define GetTickCount() grader_time(0)  // it must move, or a loop that waits on it would never end
