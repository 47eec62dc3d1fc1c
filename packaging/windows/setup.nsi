; The build defines VERSION, SOURCE, PICTURES, OUTPUT, KILOBYTES and perhaps QUICK.

Target amd64-unicode
!ifdef QUICK
  SetCompressor zlib
!else
  SetCompressor /SOLID lzma
  SetCompressorDictSize 64
!endif

!include LogicLib.nsh
!include MUI2.nsh
!include WinVer.nsh

!define NAME "CART Studio"
; Always this folder, whatever /D says or wherever the uninstaller lies, as it is emptied whole.
!define PLACE "$LOCALAPPDATA\Programs\${NAME}"
!define WINDOW "$INSTDIR\cartstudio.exe"
!define LISTING "Software\Microsoft\Windows\CurrentVersion\Uninstall\CARTStudio"
!define FILE_TYPE "CARTStudio.Project"

Name "${NAME}"
OutFile "${OUTPUT}"
InstallDir "${PLACE}"
RequestExecutionLevel user
ManifestDPIAware true
AllowSkipFiles off
BrandingText "${NAME} ${VERSION}"

VIProductVersion "${VERSION}.0"
VIAddVersionKey ProductName "${NAME}"
VIAddVersionKey ProductVersion "${VERSION}"
VIAddVersionKey FileVersion "${VERSION}"
VIAddVersionKey FileDescription "${NAME} setup"
VIAddVersionKey LegalCopyright "See THIRD-PARTY-NOTICES.txt"

!define MUI_ICON "${PICTURES}/cartstudio.ico"
!define MUI_UNICON "${PICTURES}/cartstudio.ico"
!define MUI_WELCOMEFINISHPAGE_BITMAP "${PICTURES}/side.bmp"
!define MUI_WELCOMEPAGE_TEXT "$(Welcome)"
!define MUI_FINISHPAGE_TEXT "$(Finished)"
!define MUI_FINISHPAGE_RUN "${WINDOW}"
!define MUI_UNCONFIRMPAGE_TEXT_TOP "$(Removing)"
!insertmacro MUI_PAGE_WELCOME
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES

; Setup takes the system's language, or else the first.
!insertmacro MUI_LANGUAGE English
LangString Welcome 0 "This installs ${NAME} ${VERSION} for you alone, and needs no \
  administrator.$\n$\nIt replaces any version that you have. Your projects and preferences stay \
  as they are."
LangString Finished 0 "${NAME} is in your Start menu."
LangString Removing 0 "This removes ${NAME}. Your projects and preferences stay."
LangString StillOpen 0 "${NAME} is open. Save your work and close it, then choose Retry."
LangString TooOld 0 "${NAME} needs Windows 10, version 1903 or later."
LangString Project 0 "${NAME} project"

!insertmacro MUI_LANGUAGE Polish
LangString Welcome 0 "Program ${NAME} ${VERSION} zostanie zainstalowany tylko dla Ciebie, bez \
  uprawnień administratora.$\n$\nZastąpi wersję, którą masz teraz. Twoje projekty i ustawienia \
  pozostaną bez zmian."
LangString Finished 0 "Program ${NAME} znajdziesz w menu Start."
LangString Removing 0 "Program ${NAME} zostanie usunięty. Twoje projekty i ustawienia pozostaną."
LangString StillOpen 0 "Program ${NAME} jest otwarty. Zapisz pracę, zamknij go i ponów próbę."
LangString TooOld 0 "Program ${NAME} wymaga systemu Windows 10 w wersji 1903 lub nowszej."
LangString Project 0 "Projekt ${NAME}"

; A program's file cannot be opened for writing while it runs.
!macro WaitUntilClosed program
  ${DoWhile} ${FileExists} "$INSTDIR\${program}"
    ClearErrors
    FileOpen $0 "$INSTDIR\${program}" a
    ${IfNot} ${Errors}
      FileClose $0
      ${Break}
    ${EndIf}
    ${IfNot} ${Cmd} `MessageBox MB_RETRYCANCEL|MB_ICONEXCLAMATION "$(StillOpen)" \
      /SD IDCANCEL IDRETRY`
      SetErrorLevel 2
      Quit
    ${EndIf}
  ${Loop}
!macroend

!macro RemoveProgram
  !insertmacro WaitUntilClosed cartstudio.exe
  !insertmacro WaitUntilClosed cartstudio-batch.exe
  SetOutPath "$TEMP" ; a working folder cannot be removed
  RMDir /r "$INSTDIR"
!macroend

!macro TellExplorer
  System::Call "shell32::SHChangeNotify(i 0x08000000, i 0, p 0, p 0)" ; file types have changed
!macroend

Function .onInit
  StrCpy $INSTDIR "${PLACE}"
  ${IfNot} ${AtLeastWin10}
  ${OrIfNot} ${AtLeastBuild} 18362 ; version 1903, the first with the icu.dll that Qt loads
    MessageBox MB_ICONSTOP "$(TooOld)" /SD IDOK
    Abort
  ${EndIf}
FunctionEnd

Function un.onInit
  StrCpy $INSTDIR "${PLACE}"
FunctionEnd

Section
  !insertmacro RemoveProgram
  SetOutPath "$INSTDIR"
  ; These come first, so that an installation that is cut short can be removed.
  WriteUninstaller "$INSTDIR\uninstall.exe"
  WriteRegStr HKCU "${LISTING}" DisplayName "${NAME}"
  WriteRegStr HKCU "${LISTING}" DisplayVersion "${VERSION}"
  WriteRegStr HKCU "${LISTING}" DisplayIcon "${WINDOW}"
  WriteRegStr HKCU "${LISTING}" InstallLocation "$INSTDIR"
  WriteRegStr HKCU "${LISTING}" UninstallString '"$INSTDIR\uninstall.exe"'
  WriteRegStr HKCU "${LISTING}" QuietUninstallString '"$INSTDIR\uninstall.exe" /S'
  WriteRegDWORD HKCU "${LISTING}" EstimatedSize ${KILOBYTES}
  WriteRegDWORD HKCU "${LISTING}" NoModify 1
  WriteRegDWORD HKCU "${LISTING}" NoRepair 1

  File /r "${SOURCE}/*"

  SetOutPath "$DOCUMENTS" ; the shortcut's working folder
  CreateShortcut "$SMPROGRAMS\${NAME}.lnk" "${WINDOW}"
  WriteRegStr HKCU "Software\Classes\.cart" "" "${FILE_TYPE}"
  WriteRegStr HKCU "Software\Classes\${FILE_TYPE}" "" "$(Project)"
  WriteRegStr HKCU "Software\Classes\${FILE_TYPE}\DefaultIcon" "" "${WINDOW},0"
  WriteRegStr HKCU "Software\Classes\${FILE_TYPE}\shell\open\command" "" '"${WINDOW}" "%1"'
  !insertmacro TellExplorer
SectionEnd

Section Uninstall
  !insertmacro RemoveProgram
  Delete "$SMPROGRAMS\${NAME}.lnk"
  ReadRegStr $0 HKCU "Software\Classes\.cart" ""
  ${If} $0 == "${FILE_TYPE}"
    DeleteRegKey HKCU "Software\Classes\.cart"
  ${EndIf}
  DeleteRegKey HKCU "Software\Classes\${FILE_TYPE}"
  DeleteRegKey HKCU "${LISTING}"
  !insertmacro TellExplorer
SectionEnd
